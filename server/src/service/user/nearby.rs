//! Locations, and who is near.

use turms_proto::*;

use crate::cluster::{Neighbour, News, Point, Spot};
use crate::model::{User, UserId};
use crate::service::check::{ensure, legal};
use crate::service::entity::some;
use crate::service::{Caller, Result, Service, Tx};

/// How far to look, and for how many.
pub struct Radius {
    count: usize,
    meters: f64,
}

impl Service {
    pub fn spot(&self, user: UserId, device: DeviceType) -> Spot {
        (user, self.settings().location.is_per_device.then_some(device))
    }

    pub fn ensure_locations(&self) -> Result {
        ensure(self.settings().location.enabled, Code::USER_LOCATION_RELATED_FEATURES_ARE_DISABLED)
    }

    pub fn radius(&self, count: Option<i32>, meters: Option<i32>) -> Result<Radius> {
        let rules = &self.settings().location;
        let within = |given: Option<i32>, default: usize, max: usize, reason| {
            legal(given.is_none_or(|it| (1..=max as i64).contains(&it.into())), reason)?;
            Result::Ok(given.map_or(default.min(max), |it| it as usize))
        };
        let (default, max) = (rules.default_max_nearby_user_count.0, rules.max_nearby_user_count.0);
        let count = within(count, default, max, "the count is out of range")?;
        let (default, max) = (rules.default_max_distance_meters.0, rules.max_distance_meters.0);
        Ok(Radius { count, meters: within(meters, default, max, "the distance is out of range")? as f64 })
    }

    /// Nearest first, without the user. Unless an admin asks, also without those who read as offline to the user.
    pub async fn neighbours(
        &self,
        user: UserId,
        center: Point,
        radius: &Radius,
        is_admin: bool,
    ) -> Result<Vec<Neighbour>> {
        let mut count = radius.count + 4;
        loop {
            let (candidates, mut found) = (self.locations.nearest(center, radius.meters, count), Vec::new());
            let is_all = candidates.len() < count;
            for candidate in candidates {
                let other = candidate.spot.0;
                if found.len() < radius.count
                    && other != user
                    && (is_admin || self.status_for(other, user).await?.user_status != UserStatus::OFFLINE)
                {
                    found.push(candidate);
                }
            }
            if is_all || found.len() == radius.count {
                return Ok(found);
            }
            count *= 2;
        }
    }

    fn check_point(&self, point: Point) -> Result<Point> {
        legal(point.is_on_earth(), "the longitude or latitude is out of range")?;
        self.ensure_locations().map(|()| point)
    }

    pub(in crate::service) fn place(&self, user: UserId, device: DeviceType, point: Point) {
        self.place_here(user, device, point);
        self.workers.links.tell_all(|_| News::Placed(user, device, point));
    }

    pub(in crate::service) fn place_here(&self, user: UserId, device: DeviceType, point: Point) {
        let spot = self.spot(user, device);
        self.locations.set(spot, Some(point));
        // The session may have ended meanwhile, and nothing else would remove it.
        if self.presence.seats(user).iter().all(|seat| seat.device != device) {
            self.locations.set(spot, None);
        }
    }
}

impl Tx<'_> {
    /// Request 103.
    pub(in crate::service) async fn update_location(
        &mut self,
        me: Caller,
        request: &UpdateUserLocationRequest,
    ) -> Result {
        let point = self.service.check_point(Point { latitude: request.latitude, longitude: request.longitude })?;
        self.service.place(me.user, me.device, point);
        self.service.settle().await
    }

    /// Request 101.
    pub(in crate::service) async fn query_nearby_users(
        &mut self,
        me: Caller,
        request: &QueryNearbyUsersRequest,
    ) -> Result<DataKind> {
        let center = self.service.check_point(Point { latitude: request.latitude, longitude: request.longitude })?;
        let radius = self.service.radius(request.max_count, request.max_distance)?;
        self.service.place(me.user, me.device, center);
        let mut nearby_users = Vec::new();
        for Neighbour { spot, point, meters } in self.service.neighbours(me.user, center, &radius, false).await? {
            let ((user_id, device_type), mut info) = (spot, None);
            if request.with_user_info == Some(true) {
                let Some(user) = self.store.get::<User>(user_id).await?.filter(|it| it.deletion_date.is_none()) else {
                    continue;
                };
                info = self.service.may_see(me.user, &user).await?.then(|| self.profile(user));
            }
            let location = UserLocation { latitude: point.latitude, longitude: point.longitude, ..Default::default() };
            let location = (request.with_coordinates == Some(true)).then_some(location);
            let distance = (request.with_distance == Some(true)).then_some(meters as i32);
            nearby_users.push(NearbyUser { user_id, device_type, info, distance, location, ..Default::default() });
        }
        Ok(DataKind::NearbyUsers(NearbyUsers { nearby_users: some(nearby_users)? }))
    }
}
