"""What a call costs, by the price list that comes with genai-prices. Nothing is fetched."""

from dataclasses import dataclass

from taskwalk.agent.providers import Endpoint


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    """Cached ones too."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


def cost(endpoint: Endpoint, tokens: Tokens) -> float | None:
    """US dollars, or None where the price is not known."""
    from genai_prices import Usage, calc_price

    try:
        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cache_read,
            cache_write_tokens=tokens.cache_write,
        )
        if endpoint.provider.own_address:
            price = calc_price(usage, endpoint.model, provider_id=endpoint.provider_name)
        else:
            # An open model's price depends on who serves it, so its name alone says nothing.
            price = calc_price(usage, endpoint.model, provider_api_url=endpoint.address)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)
