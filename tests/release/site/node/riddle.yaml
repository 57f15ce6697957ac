version: 1
listen: inet:127.0.0.1:0
http: 127.0.0.1:0
rules: [learned.yaml]
retrain: {output: learned.yaml}
fleet: {redis: "redis://127.0.0.1:6379", node: mx1}
