"""A module for each row of `taskwalk.providers`. Each is imported when a conversation begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from taskwalk.errors import UsageError, did_you_mean
from taskwalk.providers import PROVIDERS, Provider


@dataclass(frozen=True)
class Endpoint:
    """One model, and where it is reached."""

    provider_name: str
    model: str
    address: str
    key: str = field(repr=False)

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.provider_name]

    def __str__(self) -> str:
        return f"{self.provider_name}:{self.model}"


def endpoint_for(setting: str, environ: Mapping[str, str]) -> Endpoint:
    name, colon, model = (part.strip() for part in setting.partition(":"))
    provider = PROVIDERS.get(name.lower())
    if provider is None:
        hint = did_you_mean(name, PROVIDERS)
        if not colon and name.startswith(("claude", "gpt")):
            hint = f' Did you mean "{"openai" if name.startswith("gpt") else "anthropic"}:{name}"?'
        raise UsageError(
            f'The model "{setting}" names no provider that taskwalk knows.{hint} '
            f"Write PROVIDER:NAME, with one of {', '.join(PROVIDERS)}."
        )
    if not (model := model or provider.default_model):
        raise UsageError(f'The model "{setting}" has no name. Write it as {name.lower()}:NAME.')
    return Endpoint(
        name.lower(),
        model,
        environ.get(provider.address_variable, "").strip() or provider.own_address,
        environ.get(provider.key_variable, "").strip(),
    )
