import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { post } from "../../loops/review/post.ts";
import { createFleet, eventually } from "./fleet.ts";

const openssl = which.sync("openssl", { nothrow: true });

// The development server has neither, so a listener of the test's stands in for one that has, and refuses everyone.
test.skipIf(!openssl)("the coordinator and a worker send the API key over TLS, with their certificate", async () => {
  const project = post();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem";
  const extensions = ["subjectAltName=DNS:localhost", "basicConstraints=CA:FALSE"].flatMap((one) => ["-addext", one]);
  project.write({ "empty.cnf": "" }, project.home);
  project.run(openssl, [...request.split(" "), "-config", "empty.cnf", ...extensions], { cwd: project.home });
  const [key, cert] = ["key", "cert"].map((name) => project.read(`../home/${name}.pem`));

  const keys = [];
  const server = createSecureServer({ key, cert, ca: cert, requestCert: true }).listen(0, "localhost");
  server.on("stream", (stream, headers) => {
    keys.push(headers.authorization);
    const refusal = {
      ":status": 200,
      "content-type": "application/grpc",
      "grpc-status": 16,
      "grpc-message": "Refused",
    };
    stream.on("error", () => {}).respond(refusal, { endStream: true });
  });
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const tls = { ca: "../home/cert.pem", cert: "../home/cert.pem", key: "../home/key.pem" };
  createFleet({ address: `localhost:${server.address().port}` }).enlist(project, { tls, apiKey: `\${KEY}` });
  const result = await project.built.pawlJson(["review", "post.md"], { env: { KEY: "of-the-coordinator" } });
  expect(result).toMatchObject({ exitCode: 3, reason: expect.stringContaining("Refused") });
  expect(project.record(result, "journal.jsonl")).not.toContain("of-the-coordinator");

  project.pawl(["worker"], { env: { KEY: "of-the-worker" } });
  await eventually(() => keys.includes("Bearer of-the-worker"));
  expect(keys[0]).toBe("Bearer of-the-coordinator");
});
