import { render } from "preact";
import "./styles/base.css";

render(<h1>pawl</h1>, document.body);
