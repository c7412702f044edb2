import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { type RefObject, useEffect, useRef } from "react";
import { useTheme } from "../ui/hooks";
import { plainSql } from "./completion";

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.typeName], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warm)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);
const changing = new Compartment();

/** Chromium would give what is typed over a selection an inline style, which the content security policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput(event, view) {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    const text = event.data;
    if (event.inputType !== "insertText" || !text || empty || state.readOnly) return false;
    const insert = () => state.update(state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, text, insert)))
      view.dispatch(insert());
    return true;
  },
});

interface Props {
  view: RefObject<EditorView | null>;
  initial: string;
  readOnly: boolean;
  language?: Extension;
  onChange: (text: string) => void;
  onRun: (all: boolean) => void;
}

export function Editor(props: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const theme = useTheme();
  useEffect(() => {
    const runner = (all: boolean) => () => {
      latest.current.onRun(all);
      return true;
    };
    const view = new EditorView({
      parent: parent.current!,
      doc: props.initial,
      extensions: [
        basicSetup,
        typeOverSelection,
        changing.of(plainSql),
        syntaxHighlighting(colors),
        placeholder("Write SQL, and press Ctrl+Enter to run it."),
        EditorState.readOnly.of(props.readOnly),
        EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")!.content),
        EditorView.contentAttributes.of({ "aria-label": "SQL" }),
        EditorView.updateListener.of(
          (update) => update.docChanged && latest.current.onChange(update.state.doc.toString()),
        ),
        Prec.highest(keymap.of([{ key: "Mod-Enter", run: runner(false), shift: runner(true) }])),
      ],
    });
    props.view.current = view;
    view.focus();
    return () => view.destroy();
  }, []);
  useEffect(() => {
    props.view.current?.dispatch({
      effects: changing.reconfigure([props.language ?? plainSql, EditorView.darkTheme.of(theme === "dark")]),
    });
  }, [props.language, theme]);
  return <div className="editor" ref={parent} />;
}
