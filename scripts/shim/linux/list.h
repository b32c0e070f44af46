/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: circular doubly linked lists. */
#ifndef _SHIM_LIST_H
#define _SHIM_LIST_H

#include <linux/kernel.h>

struct list_head {
	struct list_head *next, *prev;
};

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	*head = (struct list_head){ head, head };
}

static inline bool list_empty(const struct list_head *head)
{
	return head->next == head;
}

static inline void list_add(struct list_head *node, struct list_head *after)
{
	*node = (struct list_head){ .next = after->next, .prev = after };
	node->next->prev = node;
	after->next = node;
}

static inline void list_add_tail(struct list_head *node, struct list_head *head)
{
	list_add(node, head->prev);
}

static inline void list_del(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
}

static inline void list_del_init(struct list_head *node)
{
	list_del(node);
	INIT_LIST_HEAD(node);
}

static inline void list_move(struct list_head *node, struct list_head *after)
{
	list_del(node);
	list_add(node, after);
}

static inline void list_move_tail(struct list_head *node, struct list_head *head)
{
	list_del(node);
	list_add_tail(node, head);
}

#define list_entry				container_of
#define list_first_entry(head, type, member)	list_entry((head)->next, type, member)
#define list_first_entry_or_null(head, type, member) \
	(list_empty(head) ? NULL : list_first_entry(head, type, member))

#define __list_item(node, item, member)		list_entry(node, typeof(*(item)), member)

#define list_for_each_entry(item, head, member)				\
	for (item = __list_item((head)->next, item, member);		\
	     &(item)->member != (head);					\
	     item = __list_item((item)->member.next, item, member))

#define list_for_each_entry_safe(item, later, head, member)		\
	for (item = __list_item((head)->next, item, member);		\
	     later = __list_item((item)->member.next, item, member),	\
	     &(item)->member != (head);					\
	     item = later)

#endif
