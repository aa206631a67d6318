// Checks files against speedscope's own schema, and prints their profiles with frames by name.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";

const require = createRequire(import.meta.url);
const schema = require("speedscope/dist/release/file-format-schema.json");
const validate = new Ajv().compile(schema);

for (const path of process.argv.slice(2)) {
  const file = JSON.parse(readFileSync(path, "utf8"));
  if (!validate(file)) {
    throw new Error(JSON.stringify(validate.errors));
  }
  const frames = file.shared.frames.map(({ name, file, line }) =>
    line ? `${name} ${file}:${line}` : name,
  );
  for (const profile of file.profiles) {
    console.log(`${profile.name}, ${profile.endValue} ${profile.unit}`);
    for (const [index, stack] of profile.samples.entries()) {
      console.log(`  ${profile.weights[index]} ${stack.map((id) => frames[id]).join(" > ")}`);
    }
  }
}
