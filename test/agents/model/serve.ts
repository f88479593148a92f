import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { google } from "./google.ts";
import { openai } from "./openai.ts";
import type { ModelRequest, Script } from "./script.ts";

const PROTOCOLS = [anthropic, bedrock, openai, google];

/** A model on loopback that follows a script in any of these protocols. */
export async function serveModel(script: Script) {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const protocol = PROTOCOLS.find(({ path }) => path.test(incoming.url));
    // A CLI that is being ended may leave in the middle of its request.
    const body = await text(incoming).catch(() => "");
    if (!protocol || !body) return response.writeHead(404).end();

    const request = { ...protocol.read(JSON.parse(body), incoming.url), headers: incoming.headers, body };
    requests.push(request);
    const turns = Array.isArray(script) ? script : script(request);
    play(turns[request.results.length] ?? turns.at(-1), protocol, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

function play(turn, protocol, request, response) {
  const refusal = turn.refuse && protocol.refusal(turn);
  if (refusal) {
    response.writeHead(refusal.status, { "content-type": "application/json", ...refusal.headers, ...turn.headers });
    return response.end(JSON.stringify(refusal.body));
  }
  const { contentType = "text/event-stream", frame = serverSentEvent } = protocol;
  const frames = protocol.events(turn, request).map(frame);
  response.writeHead(200, { "content-type": contentType, ...turn.headers });
  if (!turn.stream) return response.end(Buffer.concat(frames));
  const firstHalf = Buffer.concat(frames.slice(0, Math.floor(frames.length / 2)));
  response.write(firstHalf, () => turn.stream === "drop" && response.destroy());
}

const serverSentEvent = (event) =>
  Buffer.from(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
