"""The Chat Completions format, as far as `compatible` and `uitars` share it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from openai import DefaultHttpxClient, OpenAI
from PIL import Image

from taskwalk.agent.providers import Endpoint
from taskwalk.agent.providers.content import Json, as_count, as_object, data_url, said
from taskwalk.agent.providers.network import http_client
from taskwalk.agent.providers.prices import Tokens


@cache
def client(endpoint: Endpoint) -> OpenAI:
    address = re.sub(r"/(?:chat/completions|responses)/*$", "", endpoint.address)
    http = http_client(DefaultHttpxClient, endpoint)
    # The SDK insists on a key, and a server that needs none ignores it.
    return OpenAI(api_key=endpoint.key or "none", base_url=address, max_retries=0, http_client=http)


def user_message(text: str, images: Iterable[Image.Image]) -> Json:
    parts = [{"type": "image_url", "image_url": {"url": data_url(image)}} for image in images]
    # A server with no vision may take nothing but a string.
    content = [{"type": "text", "text": said(text)}, *parts] if parts else said(text)
    return {"role": "user", "content": content}


def text_only(messages: Sequence[Json]) -> list[Json]:
    return [
        {**message, "content": message["content"][0]["text"]}
        if isinstance(message["content"], list)
        else message
        for message in messages
    ]


def count(data: Json) -> Tokens:
    usage = as_object(data.get("usage"))
    return Tokens(
        as_count(usage.get("prompt_tokens")),
        as_count(usage.get("completion_tokens")),
        as_count(as_object(usage.get("prompt_tokens_details")).get("cached_tokens")),
    )
