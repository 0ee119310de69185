// Scanning: one call to the model, a preview, and saving only the candidates that were chosen.
import { window } from "vscode";
import { codeOf, messageOf } from "../server/failure";
import type { Sidecar } from "../server/sidecar";
import { counted, joined, memories, oneLine } from "../ui/describe";
import { currentUri } from "../ui/here";
import { running, tell } from "../ui/messages";

const UNSET = ["llm_not_configured", "llm_key_missing", "llm_invalid_settings"];

export async function scan(sidecar: Sidecar): Promise<void> {
  const uri = currentUri();
  const preview = await sidecar.slowRequest("Scanning", "scan", { uri, dryRun: true }).catch((error) => {
    if (!UNSET.includes(codeOf(error) ?? "")) {
      throw error;
    }
    const isFirst = codeOf(error) === "llm_not_configured";
    tell(isFirst ? "A scan asks a model about this repository, and none is chosen yet." : messageOf(error), {
      "Choose a Model": running("postil.chooseModel"),
    });
  });
  if (!preview) {
    return;
  }
  const rows = preview.candidates.map((candidate) => ({
    candidate,
    label: oneLine(candidate.summary),
    description: joined(candidate.provenanceFiles),
    detail: oneLine(candidate.canonicalText),
    picked: true,
  }));
  const rejected = preview.rejected.length ? `, and ${preview.rejected.length} that did not hold up` : "";
  const chosen = await window.showQuickPick(rows, {
    title: `Scan: ${counted(rows.length, "candidate")}${rejected}`,
    placeHolder: "The ones to remember",
    canPickMany: true,
    matchOnDetail: true,
    // The model's answer took time, and maybe money.
    ignoreFocusOut: true,
  });
  if (chosen?.length) {
    const candidates = chosen.map(({ candidate }) => ({ ...candidate }));
    const { curated } = await sidecar.slowRequest("Saving", "scan save", {
      uri,
      preview: { ...preview, candidates },
    });
    const saved = curated.filter(({ outcome }) => outcome === "saved").length;
    const others = chosen.length - saved;
    tell(`Saved ${memories(saved)}.${others ? ` Known already, or waiting for review: ${others}.` : ""}`);
  }
}

/** It asks for the same as `postil init`, which tries the settings before it keeps them. */
export async function chooseModel(sidecar: Sidecar): Promise<void> {
  const ask = (step: number, prompt: string, placeHolder: string, password = false) =>
    window.showInputBox({
      title: `Choose a model (${step}/3)`,
      prompt,
      placeHolder,
      password,
      ignoreFocusOut: true,
    });
  const baseUrl = await ask(1, "The address of an OpenAI-compatible API.", "http://127.0.0.1:8080/v1");
  const model = baseUrl && (await ask(2, "The model's name there.", "Name"));
  const apiKey = model
    ? await ask(3, "Its key, if it needs one. It is kept in postil.env.", "Key", true)
    : undefined;
  if (apiKey !== undefined) {
    const key = apiKey ? { apiKey, apiKeyEnv: "POSTIL_API_KEY" } : { apiKeyEnv: "" };
    await sidecar.slowRequest("Trying the model", "init", { baseUrl, model, ...key });
    tell(`${model} answers.`, { Scan: running("postil.scan") });
  }
}
