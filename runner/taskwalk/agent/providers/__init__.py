"""The providers of models. Each imports its SDK only when a conversation begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from taskwalk.errors import UsageError, did_you_mean


@dataclass(frozen=True)
class Provider:
    module: str
    """Has `begin(line, brief) -> Conversation`."""
    about: str
    key_variable: str
    address_variable: str
    own_address: str = ""
    """The maker's own service, which needs a key. Without one, the user gives the address."""
    default_model: str = ""
    needs_images: bool = False


PROVIDERS = {
    "anthropic": Provider(
        "taskwalk.agent.providers.anthropic",
        "Claude",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        own_address="https://api.anthropic.com",
        default_model="claude-sonnet-4-6",
    ),
    "openai": Provider(
        "taskwalk.agent.providers.openai",
        "OpenAI's own service",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        own_address="https://api.openai.com/v1",
    ),
    "compatible": Provider(
        "taskwalk.agent.providers.compatible",
        "any Chat Completions server, such as Ollama, vLLM or llama.cpp",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
    ),
    "uitars": Provider(
        "taskwalk.agent.providers.uitars",
        "UI-TARS or Doubao, on Volcengine Ark or your own server",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        default_model="doubao-seed-1-8-251228",
        needs_images=True,
    ),
}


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
