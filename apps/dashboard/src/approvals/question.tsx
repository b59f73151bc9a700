import { type Approval, revealInvisible } from "../shared.ts";
import { Json } from "../ui/value.tsx";

/** What is asked. A model may have written any of it, so nothing in it is allowed to be invisible. */
export function Question({ approval, showsInput }: { readonly approval: Approval; readonly showsInput: boolean }) {
  const { description, input, parsedInput } = approval;
  return (
    <>
      {description && <p class="hint description">{revealInvisible(description)}</p>}
      {showsInput && input !== null && <Json value={input} />}
      {showsInput && parsedInput !== undefined && (
        <>
          <p class="hint">Its schema turns that into what runs:</p>
          <Json value={parsedInput} />
        </>
      )}
    </>
  );
}
