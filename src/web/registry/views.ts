// Loaded as one, since a review leads from each of them to the next.
export { Audit } from "./audit-view.tsx";
export { Server } from "./server-view.tsx";
export { Servers } from "./servers-view.tsx";
export { Tool } from "./tool-view.tsx";
export { Waiting } from "./waiting-view.tsx";
