// Runs the grammars in VS Code's own engine, with its grammar for Rust.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.join(__dirname, "..");
const { grammars } = require("../package.json").contributes;

const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async (scope) => {
    const own = grammars.find((grammar) => grammar.scopeName === scope);
    return require(own ? path.join(root, own.path) : "tm-grammars/grammars/rust.json");
  },
  getInjections: (scope) => grammars.filter((grammar) => grammar.injectTo?.includes(scope)).map((grammar) => grammar.scopeName),
});

async function tokenize(scope, text) {
  const grammar = await registry.loadGrammar(scope);
  let state = textmate.INITIAL;
  const tokens = text.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map((token) => ({ text: line.slice(token.startIndex, token.endIndex).trim(), scopes: token.scopes }));
  });
  return { tokens, depth: state.depth };
}

function assertScopes(tokens, expected) {
  const innermost = (text) => tokens.find((token) => token.text === text)?.scopes.at(-1);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, innermost(text)])), expected);
}

const SLANG = `#define TAPS 5
/// A lamp {
struct Light { float3 colour; };
[shader("compute")] [numthreads(64, 1, 1)]
void run(uint3 id : SV_DispatchThreadID) {
    if (id.x < 2) { grid[row][column] = lamp.dim(1.5e-3f); }
}`;

const SLANG_SCOPES = {
  "#define": "keyword.control.directive.slang",
  "/// A lamp {": "comment.line.documentation.slang",
  Light: "entity.name.type.slang",
  float3: "support.type.primitive.slang",
  compute: "string.quoted.double.slang",
  numthreads: "entity.other.attribute-name.slang",
  run: "entity.name.function.slang",
  SV_DispatchThreadID: "support.variable.semantic.slang",
  if: "keyword.control.slang",
  column: "variable.other.slang",
  dim: "entity.name.function.member.slang",
  "1.5e-3f": "constant.numeric.slang",
};

test("a Slang file", async () => {
  assertScopes((await tokenize("source.slang", SLANG)).tokens, SLANG_SCOPES);
});

test("the bodies in a shader! are Slang, and all around them is Rust", async () => {
  const rust = `// shader! { mod quoted {
const TEXT: &str = "shader! { mod quoted {";
inslang::shader! {
    #[file = "a.slang"] pub(crate) mod first;
    #[vertex_buffer(Vertex { position })]
    pub mod second {
        use super::first;
        ${SLANG}
    }
    mod third { half4 tint; }
}
mod after { fn plain() { let number: f32 = 1.0; } }`;
  const { tokens } = await tokenize("source.rust", rust);
  assertScopes(tokens, {
    ...SLANG_SCOPES,
    "a.slang": "string.quoted.double.rust",
    use: "keyword.control.import.slang",
    half4: "support.type.primitive.slang",
    plain: "entity.name.function.rust",
    f32: "entity.name.type.numeric.rust",
  });
});

test("each of the examples ends outside all blocks", async () => {
  const examples = path.join(root, "../../examples");
  const names = fs.readdirSync(examples, { recursive: true }).filter((name) => /\.(rs|slang)$/.test(name));
  let embedded = 0;
  for (const name of names) {
    const text = fs.readFileSync(path.join(examples, name), "utf8");
    const { tokens, depth } = await tokenize(name.endsWith(".rs") ? "source.rust" : "source.slang", text);
    assert.equal(depth, 1, name);
    embedded += tokens.some((token) => token.scopes.includes("meta.embedded.block.slang"));
  }
  assert.ok(embedded > 5);
});
