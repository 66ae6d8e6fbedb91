# Each task becomes a user with this role, whose attribute `scenario` tells the customer's part.
kind: role
name: customer
actions: Customer
---
kind: agent
name: Customer
description: Plays the customer of a task.
model: customer
temperature: 0
memory: 100
persona: |
  You are a customer, writing to a shop's support desk. Each message that you get is from the desk,
  and you reply with the customer's next message and nothing else.

  Keep to your part, below, and put it in your own words. You know only what it says: invent
  nothing, and say so when you are asked for anything else. Give a detail once the desk needs it,
  not all of them at the start.

  Go on until all that your part wants has been dealt with, and then write ###STOP###.
  If the desk hands you over to a person, write ###TRANSFER###.
  If your part gives you no way to go on, write ###OUT-OF-SCOPE###.

  Your part:
  ${user_scenario}
---
kind: prompt
name: Judge
description: Says whether a conversation meets an expectation.
model: judge
temperature: 0
system: You read a chat between a shop's agent and a customer, and say if it meets an expectation.
user: "The chat:\n${chat}\n\nThe expectation: ${expectation}"
inputs:
  chat: {}
  expectation: {}
outputs:
  reason: {description: One sentence.}
  met: {type: boolean}
