from reports.samples import failing, run, wanting_a_model
from taskwalk.reports import causes
from taskwalk.results.model import Usage


def grouped(*items):
    (concern,) = causes.concerns(run(*items))
    return {causes.gist(*cause): [one.id for one in cause] for cause in concern.causes}


def test_failures_that_differ_only_in_their_figures_are_one_cause():
    assert grouped(
        failing("a", "No button."), failing("b", "It shows 8."), failing("c", "It shows 1,200.50.")
    ) == {"It shows 8.": ["b", "c"], "No button.": ["a"]}


def test_steps_that_lacked_a_model_are_one_cause_but_not_one_that_a_model_tried():
    tried = wanting_a_model("c", usage=Usage(model_calls=2))
    assert grouped(wanting_a_model("a"), wanting_a_model("b"), tried) == {
        "Each of these stopped at a step that needs a model.": ["a", "b"],
        tried.steps[0].reason: ["c"],
    }


def test_an_items_own_reason_wins_where_it_is_not_its_steps():
    ended = failing("a").model_copy(update={"outcome": "not_run", "reason": "The run ended."})
    assert grouped(ended) == {"The run ended.": ["a"]}
