"""A stand-in for the Messages API that answers from a script."""

import itertools
import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Request = Json
Reply = str | Json | list[str | Json]
Step = Reply | Callable[[Request], Reply]

_ids = itertools.count(1)


def tool(name: str, /, **tool_input: object) -> Json:
    return {"type": "tool_use", "name": name, "input": tool_input}


def bash(command: str) -> Json:
    return tool("Bash", command=command)


def ask(*questions: str) -> Json:
    """An AskUserQuestion call in the form that Lessonbook's prompts ask for."""
    options = [{"label": "Save", "description": "Keep it"}, {"label": "Skip", "description": "Leave it"}]
    asked = [{"question": text, "header": "Lesson", "options": options, "multiSelect": False} for text in questions]
    return tool("AskUserQuestion", questions=asked)


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text") or _text(block.get("content", "")) for block in content)


def news(request: Request) -> str:
    """What the model has been told since it last spoke."""
    unanswered = itertools.takewhile(lambda message: message["role"] != "assistant", reversed(request["messages"]))
    return "\n".join(_text(message["content"]) for message in reversed(list(unanswered)))


def _events(message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


class ScriptedApi:
    """Each request of the agent loop takes the script's next step. Side requests, such as for titles, get "ok"."""

    def __init__(self, script: list[Step]) -> None:
        self.script = list(script)
        self.requests: list[Request] = []
        api = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_: object) -> None:
                pass

            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["content-length"])))
                kind, body = api._answer(self.path, request)
                self.send_response(200)
                self.send_header("content-type", kind)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def told(self) -> list[str]:
        """What was new to the model in each request."""
        return [news(request) for request in self.requests]

    def _answer(self, path: str, request: Request) -> tuple[str, bytes]:
        if "count_tokens" in path:
            return "application/json", b'{"input_tokens": 100}'
        step: Step = "ok"
        if request.get("tools"):
            self.requests.append(request)
            step = self.script.pop(0) if self.script else "(the script has ended)"
        reply = step(request) if callable(step) else step
        blocks = [
            {"type": "text", "text": block} if isinstance(block, str) else {"id": f"toolu_{next(_ids)}", **block}
            for block in (reply if isinstance(reply, list) else [reply])
        ]
        message = {
            "id": f"msg_{next(_ids)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": blocks,
            "stop_reason": "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn",
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }
        if not request.get("stream"):
            return "application/json", json.dumps(message).encode()
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message))
        return "text/event-stream", stream.encode()
