"""The manual's alert rules, with promtool."""

import json
import re
import subprocess

import yaml

from fleet_servers import unpacked
from rig.common import ROOT, replace

ALERTS = ROOT / "docs/alerts.yaml"
# For each alert: a series, its values on a sick node, and on a healthy one.
CASES = {
    "RiddleDown": ("up{", "0x200", "1x200"),
    "RiddleReloadFailed": ("riddle_last_reload_failed{", "1x200", "0x200"),
    "RiddleInternalErrors": ('riddle_troubles_total{kind="error",', "0+1x200", "5x200"),
    "RiddleCannotHold": ('riddle_troubles_total{kind="hold",', "0+1x200", "5x200"),
    "RiddleJournalLosses": ('riddle_journal_lost_total{kind="row",', "0+1x200", "5x200"),
    "RiddleDnsFails": ('riddle_dns_checks_total{result="temperror",', "0+1x200", "5x200"),
    "RiddleRetrainingFails": ('riddle_retrain_last_result{result="refused",', "1x200", "0x200"),
    "RiddleRulesOld": ('riddle_rules_age_seconds{file="/a/learned.yaml",', "2e6x200", "9x200"),
    "RiddleNotFollowing": ('riddle_fleet_problem{kind="empty",', "1x200", "0x200"),
    "RiddleNodeBehind": ("riddle_fleet_generation{", "6x200", "7x200"),
}


def promtool(*arguments, **options):
    command = ["promtool", *arguments]
    result = subprocess.run(command, capture_output=True, env=unpacked(), **options)
    assert result.returncode == 0, result.stdout + result.stderr


def test_each_alert_fires_for_the_sick_node_alone(write):
    rules = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
    assert [rule["alert"] for rule in rules] == list(CASES)
    tests = [
        {
            "interval": "10m",
            "input_series": [
                {"series": f'{series}job="riddle",instance="{instance}"}}', "values": values}
                for instance, values in (("sick", sick), ("well", well))
            ],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname, instance) (ALERTS{alertstate="firing"})',
                    "eval_time": "30h",
                    "exp_samples": [
                        {"labels": f'{{alertname="{alert}",instance="sick"}}', "value": 1}
                    ],
                }
            ],
        }
        for alert, (series, sick, well) in CASES.items()
    ]
    suite = {"rule_files": [str(ALERTS)], "evaluation_interval": "10m", "tests": tests}
    promtool("check", "rules", ALERTS)
    promtool("test", "rules", write("alerts_test.yaml", json.dumps(suite)))


def test_refused_nights_fire_and_unchanged_nights_do_not(write):
    def nights(instance, result):
        labels = f'job="riddle",instance="{instance}"'
        return {
            f'riddle_retrain_last_result{{result="unfinished",{labels}}}': "1 0x142 " * 5,
            f'riddle_retrain_last_result{{result="{result}",{labels}}}': "0 1x142 " * 5,
            f"riddle_retrain_last_run_timestamp_seconds{{{labels}}}": "0+600x720",
            f'riddle_rules_age_seconds{{file="learned.yaml",{labels}}}': "2e6x720",
        }

    series = nights("sick", "refused") | nights("well", "unchanged")
    series['riddle_rules_age_seconds{file="learned.yaml",job="riddle",instance="node"}'] = "2e6x720"
    series['riddle_fleet_generation{job="riddle",instance="node"}'] = "7x720"
    firing = [
        {"labels": f'{{alertname="{alert}",instance="sick"}}', "value": 1}
        for alert in ["RiddleRetrainingFails", "RiddleRulesOld"]
    ]
    query = 'count by (alertname, instance) (ALERTS{alertstate="firing"})'
    test = {
        "interval": "10m",
        "input_series": [{"series": name, "values": one.strip()} for name, one in series.items()],
        "promql_expr_test": [
            {"expr": query, "eval_time": time, "exp_samples": firing} for time in ["96h", "99h"]
        ],
    }
    suite = {"rule_files": [str(ALERTS)], "evaluation_interval": "10m", "tests": [test]}
    promtool("test", "rules", write("alerts_test.yaml", json.dumps(suite)))


def test_a_node_serves_every_metric_that_the_alerts_use(redis, start_node):
    node = start_node(redis.url)
    (node.folder / "last-run.json").write_text("")
    replace(node.config, node.config.read_text() + "journal: {days: 1}\n")
    node.wait_for_log("reloaded generation")
    page = node.get("/metrics")[1]
    promtool("check", "metrics", input=page.encode())
    assert set(re.findall(r"riddle_\w+", ALERTS.read_text())) <= set(re.findall(r"\w+", page))
