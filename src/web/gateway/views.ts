export { SignIns } from "./sign-ins-view.tsx";
export { Toolsets } from "./toolsets-view.tsx";
export { Usage } from "./usage-view.tsx";
