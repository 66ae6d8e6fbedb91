from deskhand.starter.demo import demo_draft


def test_the_demos_cases_are_valid_and_those_without_a_model_pass(office):
    demo_draft().write(office.folder)
    report = office.open().evaluate(replay=True)
    outcomes = {(each.file, each.status) for each in report.cases}
    assert outcomes == {("evals/requests.yaml", "skipped"), ("evals/rules.yaml", "passed")}
