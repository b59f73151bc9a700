import { type LanguageModel, tool } from "ai";
import { type ChatWorkflow, chatWorkflow } from "dacapo/ai";
import { z } from "zod";
import type { Shop } from "./shop.ts";

const UNASKED_CENTS_MAX = 5000;

const system = `You answer the customers of a shop for kitchen goods. Look an order up before you refund it.
Never call a tool again after it was denied: tell the customer why. Say how much was refunded, and be brief.`;

const toolsOf = (shop: Shop) => ({
  lookUpOrder: tool({
    description: "What an order holds, what was paid, and what has been refunded.",
    inputSchema: z.object({ orderId: z.string() }),
    execute: ({ orderId }) => shop.order(orderId),
  }),
  refund: tool({
    description: "Pays money back to the customer.",
    inputSchema: z.object({ orderId: z.string(), cents: z.int().positive() }),
    execute: ({ orderId, cents }, { idempotencyKey = crypto.randomUUID() }) => {
      shop.refund(idempotencyKey, orderId, cents);
      return { refundedCents: cents };
    },
  }),
});

/** A customer's chat. A refund on an order of over $50 waits up to two weeks for a person. */
export function supportChat(model: LanguageModel, shop: Shop): ChatWorkflow {
  return chatWorkflow("support", {
    agent: () => ({
      model,
      system,
      tools: toolsOf(shop),
      toolApproval: {
        // By the order, not by the amount, which a model could split over several calls.
        refund: ({ orderId }) =>
          shop.paidCents(orderId) > UNASKED_CENTS_MAX
            ? { type: "user-approval", reason: "The order is over $50." }
            : "approved",
      },
      approvalTimeout: "14d",
      maxSteps: 8,
      // Sends earlier turns in full, not as references to a copy that the provider may have dropped weeks later.
      providerOptions: { openai: { store: false } },
    }),
  });
}
