// An app: the path that a request takes to it, and where that is broken.

import { hasCode, json } from "../api/http.js";
import { kindNamed } from "../api/kinds.js";
import { repeat } from "../api/repeat.js";
import { keepExamining } from "../doctor/examination.js";
import { verdict } from "../doctor/findings.js";
import { PathDrawing } from "../doctor/path.js";
import { trails } from "../doctor/trails.js";
import { actions } from "../objects/actions.js";
import { events } from "../objects/events.js";
import { follow } from "../objects/followed.js";
import { objectAt, pageAt } from "../shell/address.js";
import { button } from "../ui/controls.js";
import { el, redraw } from "../ui/dom.js";
import { shortDigest } from "../ui/format.js";
import { heading, link, section } from "../ui/layout.js";
import { loading, refusal } from "../ui/states.js";
import { readiness } from "../ui/status.js";

const EVERY_MILLISECONDS = 2000;

/** @param {Visit} visit */
export async function page({ parts, signal }) {
  const [namespace, kindName, name] = parts;
  const kind = await kindNamed(kindName);
  const path = `/apps/${parts.map(encodeURIComponent).join("/")}`;
  /** @type {Promise<AppPath>} */
  const reading = json(path, { signal });
  let [app, followed] = await Promise.all([reading, follow({ kind, namespace, name }, signal)]);
  /** @type {Diagnosis | undefined} */
  let diagnosis;
  const drawing = new PathDrawing();
  const [state, about] = [el("span"), el("span")];
  const findings = el("div", { class: "stack" }, loading("Doctor is following the path…"));
  const walked = el("div");

  function draw() {
    drawing.show(app, diagnosis);
    const faulty = Boolean(diagnosis?.findings.length) && app.ready < app.wanted;
    redraw(state, readiness(app.ready, app.wanted, faulty));
    const details = link(objectAt(kind.id, namespace, name), kind.name);
    redraw(about, details, ` of ${app.images.map(shortDigest).join(", ")}`);
  }

  /** @param {Diagnosis} latest */
  function diagnosed(latest) {
    if (JSON.stringify(latest) === JSON.stringify(diagnosis)) return;
    diagnosis = latest;
    redraw(findings, verdict(latest, "Doctor followed the path and found no fault."));
    redraw(walked, section("Hop by hop", trails(latest.trails)));
    draw();
  }

  const examine = keepExamining(
    {
      question: () => [
        ["namespace", namespace],
        ...app.targets.map((target) => /** @type {[string, string]} */ (["target", target])),
      ],
      // Without probes it is quick, but it cannot say that all is well.
      glanced: (first) => !diagnosis && first.findings.length > 0 && diagnosed(first),
      answered: diagnosed,
      failed(error) {
        diagnosis = undefined;
        redraw(findings, refusal(error));
      },
    },
    signal,
  );

  let examining = false;
  let examined = JSON.stringify(app);
  async function refresh() {
    app = await json(path, { signal });
    draw();
    if (examining || examined === JSON.stringify(app)) return;
    [examining, examined] = [true, JSON.stringify(app)];
    examine().finally(() => {
      examining = false;
    });
  }

  draw();
  // The frame reports a cluster that is away, and `followed` an app that is gone.
  repeat(
    EVERY_MILLISECONDS,
    signal,
    refresh,
    (error) => hasCode(error, 0, 404) || redraw(findings, refusal(error)),
  );
  const above = [link(pageAt([]), "Overview"), link(pageAt([], { namespace }), namespace)];
  const buttons = [button("Run doctor", examine, { look: "primary" }), await actions(followed)];
  return [
    heading(name, { above, beside: state, below: about, actions: buttons }),
    followed.trouble,
    el("h2", { class: "unseen" }, "Path"),
    drawing.element,
    findings,
    walked,
    section("Events", events(followed)),
  ];
}
