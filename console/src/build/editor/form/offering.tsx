import { type ComboboxItem, type OptionsFilter, Text } from "@mantine/core";
import { firstSentence, Prose } from "../Prose";
import type { Offer } from "./names";

const MOST_OFFERED = 100;

/** What a list of names takes: each with its description, and found by either. */
export function offering(offers: Offer[]) {
  const about = new Map(offers.map((each) => [each.name, firstSentence(each.about)]));
  const filter: OptionsFilter = ({ options, search }) => {
    // A name that is complete is no search: the others are still on offer.
    const sought = about.has(search) ? "" : search.trim().toLowerCase();
    const holds = (text = "") => text.toLowerCase().includes(sought);
    const all = options as ComboboxItem[];
    const byName = all.filter((each) => holds(each.label));
    const others = all.filter((each) => !holds(each.label) && holds(about.get(each.value)));
    return [...byName, ...others].slice(0, MOST_OFFERED);
  };
  const renderOption = ({ option }: { option: { value: string } }) => (
    <Described name={option.value} about={about.get(option.value)} />
  );
  return { data: [...about.keys()], filter, renderOption };
}

export function Described({ name, about }: Offer) {
  return (
    <div>
      {name}
      {about && (
        <Text size="xs" opacity={0.8} lineClamp={2}>
          <Prose text={about} />
        </Text>
      )}
    </div>
  );
}
