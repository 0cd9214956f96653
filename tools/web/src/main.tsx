import { render } from "preact";
import { loadProgram } from "./engine/pirkit.ts";
import { App } from "./ui/app.tsx";

document.body.replaceChildren();
render(<App />, document.body);

// pirkit loads while the user looks for a model. If that fails, the first command tries again.
loadProgram().catch(() => undefined);
