# Prometheus alert rules. They expect the nodes to be scraped as the job "riddle".
groups:
  - name: riddle
    rules:
      - alert: RiddleDown
        expr: up{job="riddle"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer; mail waits unless another node takes it"
      - alert: RiddleReloadFailed
        expr: riddle_last_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot load its files, and would not start again"
      - alert: RiddleInternalErrors
        expr: increase(riddle_troubles_total{kind="error"}[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} failed on a message; see its log"
      - alert: RiddleCannotHold
        expr: increase(riddle_troubles_total{kind="hold"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} puts off mail that it should hold; see riddle doctor"
      - alert: RiddleJournalLosses
        expr: sum without (kind) (increase(riddle_journal_lost_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The journal on {{ $labels.instance }} misses mail; see riddle doctor"
      - alert: RiddleDnsFails
        expr: |
          sum without (result) (rate(riddle_dns_checks_total{result="temperror"}[30m]))
          > 0.5 * sum without (result) (rate(riddle_dns_checks_total[30m]))
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Most {{ $labels.check }} {{ $labels.list }} checks on {{ $labels.instance }} get no answer; see riddle doctor"
      - alert: RiddleRetrainingFails
        # Each run is "unfinished" at first, so the results count as one.
        expr: max without (result) (riddle_retrain_last_result{result=~"refused|failed|unfinished"}) == 1
        for: 26h
        labels: {severity: warning}
        annotations:
          summary: "Retraining on {{ $labels.instance }} has not succeeded for two nights; see riddle history"
      - alert: RiddleRulesOld
        # Rules that retraining has just confirmed, here or on a fleet's trainer, are not old.
        expr: |
          riddle_rules_age_seconds{file=~".*learned.*"} > 14 * 86400
          unless on (job, instance) (
            (max_over_time(riddle_retrain_last_result{result="unchanged"}[2d]) == 1)
            and on (job, instance) (time() - riddle_retrain_last_run_timestamp_seconds < 14 * 86400)
          )
          unless on (job, instance) (
            riddle_fleet_generation > 0
            and on (job) (max_over_time(riddle_retrain_last_result{result="unchanged"}[2d]) == 1)
            and on (job) (time() - riddle_retrain_last_run_timestamp_seconds < 14 * 86400)
          )
        labels: {severity: warning}
        annotations:
          summary: "The learned rules on {{ $labels.instance }} are over two weeks old"
      - alert: RiddleNotFollowing
        expr: riddle_fleet_problem == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps its last rules: {{ $labels.kind }}"
      - alert: RiddleNodeBehind
        expr: riddle_fleet_generation < on (job) group_left max by (job) (riddle_fleet_generation)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} runs an older generation than other nodes"
