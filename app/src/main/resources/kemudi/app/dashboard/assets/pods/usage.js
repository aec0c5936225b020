// CPU and memory, sampled while the page is open: the cluster keeps no history.

import { hasCode, json } from "../api/http.js";
import { repeat } from "../api/repeat.js";
import { el, fill } from "../ui/dom.js";
import { bytes, cores, quantity } from "../ui/format.js";
import { muted } from "../ui/layout.js";
import { plot } from "../ui/plot.js";
import { empty, failure, loading } from "../ui/states.js";

const EVERY_MILLISECONDS = 3000;
const KEPT_MILLISECONDS = 15 * 60_000;

/**
 * By path, so that a look at another tab loses nothing.
 * @type {Map<string, {time: number, cpu: number, memory: number}[]>}
 */
const histories = new Map();

/**
 * 0 if any of them has none.
 * @param {(Amounts | undefined)[]} amounts
 * @param {keyof Amounts} resource
 */
function total(amounts, resource) {
  const each = amounts.map((amount) => amount?.[resource]);
  return each.every(Boolean) ? each.reduce((sum, text) => sum + quantity(text ?? "0"), 0) : 0;
}

/** @param {Followed} followed a pod or a node */
export function usage({ subject, object, signal }) {
  const { kind, namespace, name } = subject;
  const scope = namespace ? `namespaces/${namespace}/` : "";
  const path = `/k8s/apis/metrics.k8s.io/v1beta1/${scope}${kind.resource}/${name}`;
  const limits = object.spec?.containers?.map(({ resources }) => resources?.limits) ?? [
    object.status?.capacity,
  ];
  const view = el("div", {}, loading());

  async function sample() {
    /** @type {{usage?: Amounts, containers?: {usage: Amounts}[]}} */
    const metrics = await json(path, { signal });
    const used = (metrics.containers ?? [metrics]).map((part) => part.usage);
    const now = { time: Date.now(), cpu: total(used, "cpu"), memory: total(used, "memory") };
    const samples = [...(histories.get(path) ?? []), now].filter(
      ({ time }) => now.time - time < KEPT_MILLISECONDS,
    );
    histories.set(path, samples);
    /** @param {keyof Amounts} resource */
    const points = (resource) =>
      samples.map((each) => ({ time: each.time, value: each[resource] }));
    const plots = [
      plot("CPU", points("cpu"), cores, total(limits, "cpu")),
      plot("Memory", points("memory"), bytes, total(limits, "memory")),
    ];
    fill(view, el("div", { class: "plots" }, plots));
  }

  const idle = empty(
    "doctor",
    "Nothing to measure",
    "Usage shows while it runs and its node answers.",
  );
  repeat(EVERY_MILLISECONDS, signal, sample, (error) =>
    fill(view, hasCode(error, 404) ? idle : failure(error)),
  );
  return [view, muted("Measured every few seconds while this page is open.")];
}
