import dialogs from "../../../text/en/export.json" with { type: "json" };
import readers from "../../../text/en/files.json" with { type: "json" };
import { sayWith } from "../../text/say.js";

export const say = sayWith({ ...dialogs, ...readers });
