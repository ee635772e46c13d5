import { render } from "preact";
import { App } from "./shell/app.tsx";
import { keepScrollPositions } from "./shell/scrolling.ts";
import { switchToPanel } from "./ui/focus.tsx";
import { applyTheme } from "./ui/theme.ts";

applyTheme();
keepScrollPositions();
addEventListener("keydown", switchToPanel);
render(<App />, document.getElementById("app") ?? document.body);
