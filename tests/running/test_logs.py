import logging
from contextlib import ExitStack

from taskwalk.running.runs.logs import logging_to
from taskwalk.secrets import Secrets


def test_two_logs_at_once_mask_both_secrets_and_may_close_in_any_order(tmp_path):
    logger, stacks = logging.getLogger("taskwalk"), {"k7Qz": ExitStack(), "m3Xy": ExitStack()}
    before = logger.level, logger.propagate
    for number, (value, stack) in enumerate(stacks.items()):
        (secrets := Secrets({})).add([value])
        stack.enter_context(logging_to(tmp_path / str(number), secrets, ("INFO", "DEBUG")[number]))

    logger.info("k7Qz m3Xy")
    logger.debug("detail")
    for stack in stacks.values():
        stack.close()

    texts = [(tmp_path / name).read_text("utf-8") for name in "01"]
    assert [("INFO ••• •••" in one, "detail" in one) for one in texts] == [
        (True, False),
        (True, True),
    ]
    assert (logger.level, logger.propagate) == before
