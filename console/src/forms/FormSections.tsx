import { Box, Stack, Text, Title } from "@mantine/core";
import { AiMark } from "@/ui/AiMark";
import { labelOf } from "@/ui/words";
import { AiButton } from "./AiButton";
import classes from "./forms.module.css";
import { InputFields } from "./InputFields";
import { type Layout, schemaOf } from "./layout";
import type { useFilling } from "./useFilling";

type Props = { layout: Layout; filling: ReturnType<typeof useFilling>; disabled: boolean };

export function FormSections({ layout, filling, disabled }: Props) {
  const { properties } = schemaOf(layout);
  const notes = Object.fromEntries(
    filling.marks.map(({ name, action }) => [
      name,
      <Box key={name} mt={6}>
        <AiMark action={action} label="Filled in by AI" />
      </Box>,
    ]),
  );
  return layout.sections.map((section, position) => (
    <Stack
      key={Object.keys(section.input.properties ?? {}).join()}
      component="section"
      gap="sm"
      className={classes.section}
    >
      {(section.title || section.description) && (
        <div>
          {section.title && <Title order={2}>{section.title}</Title>}
          <Text size="sm" c="dimmed">
            {section.description}
          </Text>
        </div>
      )}
      <InputFields
        form={layout.name}
        schema={section.input}
        across={section.across}
        notes={notes}
        disabled={disabled}
        value={filling.values}
        onChange={filling.change}
      />
      {layout.buttons
        .filter((button) => button.section === position)
        .map((button) => (
          <AiButton
            key={button.name}
            form={layout.name}
            button={button}
            disabled={disabled}
            read={() => filling.values}
            filled={filling.filledBy(button).map((it) => properties[it]?.title ?? labelOf(it))}
            onFill={(values) => filling.fill(button, values)}
            onUndo={() => filling.undo(button)}
          />
        ))}
    </Stack>
  ));
}
