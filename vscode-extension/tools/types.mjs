// Writes the client's types from the operation table. They are never committed, so they cannot drift.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { extensionRoot, python } from "./python.mjs";

const types = await compile(JSON.parse(python("scripts/protocol_schema.py")), "Operations", {
  additionalProperties: false,
  bannerComment: "// Generated from the operation table by `npm run types`.",
  ignoreMinAndMaxItems: true,
});
writeFileSync(join(extensionRoot, "src/server/protocol.ts"), types);
