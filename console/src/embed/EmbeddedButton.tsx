import { useEffect, useState } from "react";
import { AiButton } from "@/forms/AiButton";
import { schemaOf, useLayout } from "@/forms/layout";
import { Failed, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { ask, listen, settings, tell } from "./channel";

export default function EmbeddedButton() {
  const layout = useLayout(settings.get("form") as string);
  const [filled, setFilled] = useState<string[]>([]);
  useEffect(() => listen((said) => said.type === "filled" && setFilled(said.fields)), []);
  return (
    <Loaded query={layout}>
      {(form) => {
        const button = form.buttons.find(({ name }) => name === settings.get("button"));
        if (!button) return <Failed error={{ message: "This form has no such button for you." }} />;
        const { properties } = schemaOf(form);
        return (
          <AiButton
            form={form.name}
            button={button}
            read={async () => (await ask({ type: "values", fields: button.reads })).values}
            filled={filled.map((name) => properties[name]?.title ?? labelOf(name))}
            onFill={(values) => tell({ type: "fill", values })}
            onUndo={() => tell({ type: "undo" })}
          />
        );
      }}
    </Loaded>
  );
}
