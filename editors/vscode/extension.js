// Starts `inslangc --language-server` for shader files, and for Rust files that have a `shader!`.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["slang", "hlsl", "rust"];

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("inslang.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("inslang")) await restart();
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidChangeTextDocument((change) => startFor(change.document)),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

/**
 * A Rust project without shaders needs no server, and no message that it is missing.
 * @param {vscode.TextDocument} document
 */
function startFor(document) {
  if (client || !LANGUAGES.includes(document.languageId)) return;
  if (document.languageId !== "rust" || /\bshader\s*!/.test(document.getText())) void start();
}

/** @returns {Promise<void>} */
async function start() {
  const settings = vscode.workspace.getConfiguration("inslang");
  const command = settings.get("command", "inslangc");
  client = new LanguageClient(
    "inslang",
    "inslang",
    { command, args: ["--language-server"] },
    {
      documentSelector: LANGUAGES.flatMap((language) => [
        { language, scheme: "file" },
        { language, scheme: "untitled" },
      ]),
      initializationOptions: { includeDirs: settings.get("includeDirs"), defines: settings.get("defines") },
      middleware: {
        // VS Code takes a document's tokens from one provider, which for Rust must be rust-analyzer.
        provideDocumentSemanticTokens: (document, cancellation, next) =>
          document.languageId === "rust" ? null : next(document, cancellation),
      },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot start ${command}. Install inslangc, or set "inslang.command" to its path.`);
  }
}

/** @returns {Promise<void>} */
async function restart() {
  await deactivate();
  await start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

module.exports = { activate, deactivate };
