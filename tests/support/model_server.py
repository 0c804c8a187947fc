"""A loopback server that speaks each provider's documented protocol, and follows a script."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "test-key-0123456789"
EMPTY = {"concepts": [], "relations": [], "hyperedges": []}
#: Backend -> the variables for its address and its key.
VARIABLES = {
    "claude": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "gemini": ("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
    "kimi": ("MOONSHOT_BASE_URL", "MOONSHOT_API_KEY"),
    "deepseek": ("DEEPSEEK_BASE_URL", "DEEPSEEK_API_KEY"),
    "azure": ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"),
    "bedrock": ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ACCESS_KEY_ID"),
    "ollama": ("OLLAMA_HOST", "OLLAMA_API_KEY"),
}


class Seen(NamedTuple):
    """A request, with what every protocol has in one form."""

    path: str
    headers: dict
    body: dict
    model: str
    system: str
    text: str
    images: list
    limit: int


class Say(NamedTuple):
    """A model's reply. `ending` is `stop`, `length` or `refusal`."""

    content: object
    ending: str = "stop"
    tokens: tuple = (100, 20)


class Raw(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


#: Keep the connection open and never answer.
HANG = object()


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        #: Used up first, in order. After that `answer`, a function of the request, decides.
        self.script = []
        self.answer = lambda seen: Say(EMPTY)
        self.hanging = threading.Event()
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def environment(self):
        """Point every backend here, give each a key, and keep boto3 from looking elsewhere."""
        return {
            **{url: self.url for url, _ in VARIABLES.values()},
            **{key: f"{KEY}-{name}" for name, (_, key) in VARIABLES.items()},
            "AWS_SECRET_ACCESS_KEY": f"{KEY}-secret",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        read, write = next(pair for end, pair in _PROTOCOLS.items() if self.path.endswith(end))
        headers = {name.lower(): value for name, value in self.headers.items()}
        seen = Seen(self.path, headers, body, *read(self.path, body))
        server.seen.append(seen)
        step = server.script.pop(0) if server.script else server.answer(seen)
        if step is HANG:
            server.hanging.set()
            server.closing.wait()
            return
        if isinstance(step, Say):
            text = step.content if isinstance(step.content, str) else json.dumps(step.content)
            step = Raw(200, write(text, step.ending, *step.tokens))
        is_text = isinstance(step.body, str)
        content = (step.body if is_text else json.dumps(step.body)).encode()
        self.send_response(step.status)
        self.send_header("Content-Type", "text/html" if is_text else "application/json")
        self.send_header("Content-Length", str(len(content)))
        for name, value in step.headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _text(parts):
    return "".join(part.get("text", "") for part in parts)


def _decoded(data):
    return base64.urlsafe_b64decode(data.rpartition(",")[2])


def _read_chat(path, body):
    system, user = (message["content"] for message in body["messages"])
    parts = [{"text": user}] if isinstance(user, str) else user
    images = [_decoded(part["image_url"]["url"]) for part in parts if "image_url" in part]
    limit = body.get("max_tokens") or body["max_completion_tokens"]
    return body["model"], system, _text(parts), images, limit


def _write_chat(text, ending, read, written):
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": {"refusal": "content_filter"}.get(ending, ending),
    }
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {"id": "c", "object": "chat.completion", "choices": [choice], "usage": usage}


def _read_claude(path, body):
    parts = body["messages"][0]["content"]
    images = [_decoded(part["source"]["data"]) for part in parts if part["type"] == "image"]
    return body["model"], body["system"], _text(parts), images, body["max_tokens"]


def _write_claude(text, ending, read, written):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "content": [
            {"type": "thinking", "thinking": "Let me see.", "signature": "s"},
            {"type": "text", "text": text},
        ],
        "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(ending, ending),
        "usage": {"input_tokens": read, "output_tokens": written},
    }


def _read_gemini(path, body):
    parts = body["contents"][0]["parts"]
    images = [_decoded(part["inlineData"]["data"]) for part in parts if "inlineData" in part]
    model, system = path.rpartition("/")[2].partition(":")[0], body["systemInstruction"]["parts"]
    return model, _text(system), _text(parts), images, body["generationConfig"]["maxOutputTokens"]


def _write_gemini(text, ending, read, written):
    usage = {"promptTokenCount": read, "candidatesTokenCount": written - 5, "thoughtsTokenCount": 5}
    if ending == "refusal":
        return {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": usage}
    candidate = {
        "content": {"role": "model", "parts": [{"text": text}]},
        "finishReason": {"stop": "STOP", "length": "MAX_TOKENS"}[ending],
    }
    return {"candidates": [candidate], "usageMetadata": usage}


def _read_bedrock(path, body):
    parts = body["messages"][0]["content"]
    images = [_decoded(part["image"]["source"]["bytes"]) for part in parts if "image" in part]
    limit = body["inferenceConfig"]["maxTokens"]
    return path.split("/")[-2], _text(body["system"]), _text(parts), images, limit


def _write_bedrock(text, ending, read, written):
    reasons = {"stop": "end_turn", "length": "max_tokens", "refusal": "guardrail_intervened"}
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
        "stopReason": reasons[ending],
        "usage": {"inputTokens": read, "outputTokens": written, "totalTokens": read + written},
        "metrics": {"latencyMs": 1},
    }


def _read_ollama(path, body):
    system, user = body["messages"]
    images = [*map(_decoded, user.get("images", ()))]
    return body["model"], system["content"], user["content"], images, body["options"]["num_predict"]


def _write_ollama(text, ending, read, written):
    return {
        "message": {"role": "assistant", "content": text},
        "done": True,
        "done_reason": ending,
        "prompt_eval_count": read,
        "eval_count": written,
    }


_PROTOCOLS = {
    "/chat/completions": (_read_chat, _write_chat),
    "/v1/messages": (_read_claude, _write_claude),
    ":generateContent": (_read_gemini, _write_gemini),
    "/converse": (_read_bedrock, _write_bedrock),
    "/api/chat": (_read_ollama, _write_ollama),
}
