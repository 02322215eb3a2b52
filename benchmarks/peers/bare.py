"""`bare.py PORT PAGE`: uvicorn sending the same bytes as Threadline, and doing nothing else."""

import json
import sys
from pathlib import Path

import uvicorn
from starlette.types import Receive, Scope, Send

PAGE = Path(sys.argv[2]).read_bytes()
HEADERS = [
    (b"access-control-allow-origin", b"*"),
    (b"content-length", b"%d" % len(PAGE)),
    (b"content-type", b"application/json; charset=utf-8"),
    (b"cache-control", b"private, no-store"),
]
COMMENT = json.loads(PAGE)["data"]["thread"]["tree"]["comments"][0]

sockets: set[Send] = set()


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await hold_socket(receive, send)
        return
    if sockets:
        await send_to_all(json.loads((await receive())["body"])["variables"]["body"])
    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
    await send({"type": "http.response.body", "body": PAGE})


async def hold_socket(receive: Receive, send: Send) -> None:
    await send({"type": "websocket.accept", "subprotocol": "graphql-transport-ws"})
    await send({"type": "websocket.send", "text": '{"type":"connection_ack"}'})
    sockets.add(send)
    while (await receive())["type"] != "websocket.disconnect":
        pass
    sockets.remove(send)


async def send_to_all(body: str) -> None:
    event = {"comment": COMMENT | {"body": body, "bodyHtml": body}}
    text = json.dumps({"type": "next", "id": "1", "payload": {"data": {"threadEvents": event}}})
    message = {"type": "websocket.send", "text": text}
    for send in list(sockets):
        await send(message)


if __name__ == "__main__":
    uvicorn.run(
        app,
        port=int(sys.argv[1]),
        loop="uvloop",
        http="httptools",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        lifespan="off",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        log_level="warning",
    )
