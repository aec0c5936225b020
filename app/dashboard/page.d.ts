// The types that the dashboard's modules share.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;
type Query = Record<string, string | number | boolean | undefined>;

/** One showing of a page. The signal ends whatever the page has started. */
interface Visit {
  parts: string[];
  namespace: string;
  signal: AbortSignal;
}

interface Kind {
  /** As kubectl takes it, such as `deployments.apps`. */
  id: string;
  group: string;
  version: string;
  resource: string;
  /** Such as `Deployment`. */
  name: string;
  namespaced: boolean;
  verbs: string[];
  shortNames: string[];
  subresources: string[];
}

/** Names one object. */
interface Subject {
  kind: Kind;
  namespace?: string;
  name: string;
}

/** An object that is kept current. */
interface Followed {
  subject: Subject;
  signal: AbortSignal;
  object: KubeObject;
  /** Says so when it has been deleted, or can no longer be read. */
  trouble: HTMLElement;
  /** Runs `draw` now and after each change. */
  observe(draw: () => void): void;
}
