import english from "../../../text/en/defend.json" with { type: "json" };
import { sayWith } from "../../text/say.js";

export const say = sayWith(english);
