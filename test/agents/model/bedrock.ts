import { crc32 } from "node:zlib";
import { anthropic } from "./anthropic.ts";

/** The Messages API inside AWS's event stream, as Claude Code speaks it to Bedrock. */
export const bedrock = {
  ...anthropic,
  path: /\/invoke-with-response-stream$/,
  contentType: "application/vnd.amazon.eventstream",

  read: (body, url) => anthropic.read({ ...body, model: decodeURIComponent(url.split("/").at(-2)) }, url),

  frame(event) {
    const headers = Buffer.concat([header(":message-type", "event"), header(":event-type", "chunk")]);
    const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString("base64") }));
    const lengths = Buffer.concat([uint32(16 + headers.length + payload.length), uint32(headers.length)]);
    return withChecksum(Buffer.concat([withChecksum(lengths), headers, payload]));
  },
};

const STRING_TYPE = 7;

const header = (name, value) =>
  Buffer.from([name.length, ...Buffer.from(name), STRING_TYPE, 0, value.length, ...Buffer.from(value)]);

const withChecksum = (bytes) => Buffer.concat([bytes, uint32(crc32(bytes))]);

function uint32(number) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(number);
  return bytes;
}
