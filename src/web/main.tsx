import { render } from "preact";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./ui/theme.ts";

applyTheme();
render(<App />, document.getElementById("app") ?? document.body);
