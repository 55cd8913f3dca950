"""The sentences that do something. The first form that reads a sentence wins."""

from taskwalk.language.action_forms import choosing, clicking, devices, opening, others, writing

ACTION_FORMS = (
    *devices.FORMS,
    *opening.FORMS,
    *clicking.FORMS,
    *writing.FORMS,
    *choosing.FORMS,
    *others.FORMS,
)
