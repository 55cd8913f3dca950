"""The sentences that claim something. The first form that reads a sentence wins."""

from taskwalk.language.check_forms import devices, places, rows, states, texts, values

CHECK_FORMS = (
    *devices.FORMS,
    *places.FORMS,
    *rows.FORMS,
    *texts.FORMS,
    *states.FORMS,
    *values.FORMS,
)
