"""The table of the providers of models. It is a leaf, since secrets and settings need it too."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    module: str
    """Has `begin(connection, brief) -> Conversation`."""
    about: str
    key_variable: str
    address_variable: str
    own_address: str = ""
    """The maker's own service, which needs a key. Without one, the user gives the address."""
    default_model: str = ""
    needs_images: bool = False
    suggested_model: str = ""
    suggested_address: str = ""
    """What `configure` offers where there is no default."""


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
        suggested_model="gpt-5.4",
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
        suggested_address="https://ark.cn-beijing.volces.com/api/v3",
    ),
}

KEYS_AND_ADDRESSES = frozenset(
    (provider.key_variable, provider.address_variable) for provider in PROVIDERS.values()
)
"""The variables that no task may read, and no app under test is given."""
