//! The sync extension against a model, on one server.

use crate::world::World;

#[test]
fn every_device_ends_with_the_models_messages_order_and_unread_counts() {
    World::new(5, 3, 1, &[]).run(4000);
}

#[test]
#[ignore = "slow"]
fn and_so_after_a_million_operations() {
    World::new(40, 60, 1, &[]).run(1_000_000);
}
