import { toYaml } from "../api/yaml.js";
import { checkbox } from "../ui/controls.js";
import { el, fill, redraw } from "../ui/dom.js";
import { toolbar } from "../ui/layout.js";
import { copyButton, loading, refusal } from "../ui/states.js";
import { concealed, hasSecrets } from "./secrecy.js";

/** @param {string} line */
function coloured(line) {
  const [, lead, key, rest] = /^([\s-]*)([\w./-]+):( .*|)$/.exec(line) ?? [];
  return el("div", {}, key ? [lead, el("span", { class: "key" }, key), ":", rest] : line);
}

/** @param {Followed} followed */
export function yamlView(followed) {
  const code = el("div", { class: "code numbered", tabindex: 0, "aria-label": "YAML" }, loading());
  const copy = el("div", { class: "corner" });
  let revealed = false;
  let asked = 0;

  async function draw() {
    const turn = ++asked;
    const { managedFields, ...metadata } = followed.object.metadata;
    const object = { ...followed.object, metadata };
    try {
      const text = await toYaml(revealed ? object : concealed(object));
      if (turn !== asked) return;
      redraw(code, text.trimEnd().split("\n").map(coloured));
      fill(copy, copyButton(text));
    } catch (error) {
      fill(code, refusal(error));
    }
  }

  followed.observe(draw);
  const reveal = checkbox("Show secret values", false, (checked) => {
    revealed = checked;
    draw();
  });
  return [
    hasSecrets(followed.object) && toolbar(reveal),
    el("div", { class: "cornered" }, code, copy),
  ];
}
