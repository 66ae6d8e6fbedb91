# The skill `policy` and the model `agent` are written when the workspace is built.
kind: agent
name: Support
description: Serves the customers of an online shop.
persona: >-
  You serve the customers of an online shop, under the policy that follows. This customer is in a
  text chat which shows no tables, so put into words all that they need to know.
skills: policy
model: agent
temperature: 0
memory: 100
max_steps: 100
tools:
  - find_user_id_by_email
  - find_user_id_by_name_zip
  - get_user_details
  - get_order_details
  - get_product_details
  - get_item_details
  - list_all_product_types
  - calculate
  - transfer_to_human_agents
  - cancel_pending_order
  - modify_pending_order_address
  - modify_pending_order_payment
  - modify_pending_order_items
  - modify_user_address
  - exchange_delivered_order_items
  - return_delivered_order_items
---
kind: python
name: find_user_id_by_email
function: shop_reads:find_user_id_by_email
writes: false
---
kind: python
name: find_user_id_by_name_zip
function: shop_reads:find_user_id_by_name_zip
writes: false
---
kind: python
name: get_user_details
function: shop_reads:get_user_details
writes: false
---
kind: python
name: get_order_details
function: shop_reads:get_order_details
writes: false
---
kind: python
name: get_product_details
function: shop_reads:get_product_details
writes: false
---
kind: python
name: get_item_details
function: shop_reads:get_item_details
writes: false
---
kind: python
name: list_all_product_types
function: shop_reads:list_all_product_types
writes: false
---
kind: python
name: calculate
function: shop_reads:calculate
writes: false
---
kind: python
name: transfer_to_human_agents
function: shop_reads:transfer_to_human_agents
writes: false
---
kind: python
name: cancel_pending_order
function: shop_writes:cancel_pending_order
---
kind: python
name: modify_pending_order_address
function: shop_writes:modify_pending_order_address
---
kind: python
name: modify_pending_order_payment
function: shop_writes:modify_pending_order_payment
---
kind: python
name: modify_pending_order_items
function: shop_writes:modify_pending_order_items
---
kind: python
name: modify_user_address
function: shop_writes:modify_user_address
---
kind: python
name: exchange_delivered_order_items
function: shop_writes:exchange_delivered_order_items
---
kind: python
name: return_delivered_order_items
function: shop_writes:return_delivered_order_items
