//! Where online users are. They are points on a sphere in an R-tree, so finding the nearest costs what is found.

use parking_lot::RwLock;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use turms_proto::DeviceType;

use crate::model::{Map, UserId};

/// As in Redis, which Turms asks.
const EARTH_METERS: f64 = 6_372_797.560_856;
const MAX_LATITUDE: f64 = 85.051_128_78;

/// A user, or one of the user's devices.
pub type Spot = (UserId, Option<DeviceType>);

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Point {
    pub latitude: f32,
    pub longitude: f32,
}

pub struct Neighbour {
    pub spot: Spot,
    pub point: Point,
    pub meters: f64,
}

impl Point {
    /// NaN is not.
    pub fn is_on_earth(self) -> bool {
        self.longitude.abs() <= 180.0 && f64::from(self.latitude).abs() <= MAX_LATITUDE
    }

    fn in_space(self) -> [f64; 3] {
        let [(sin, cos), (east, front)] =
            [self.latitude, self.longitude].map(|it| f64::from(it).to_radians().sin_cos());
        [cos * front, cos * east, sin].map(|unit| unit * EARTH_METERS)
    }

    /// Moved by under a millimetre, since the tree would have to search a crowd at one point through.
    fn entry(self, spot: Spot) -> GeomWithData<[f64; 3], Spot> {
        let mut random = fastrand::Rng::with_seed(spot.0 as u64);
        GeomWithData::new(self.in_space().map(|meters| meters + random.f64() / 2000.0), spot)
    }

    fn meters_to(self, other: Self) -> f64 {
        let chord = self.in_space().iter().zip(other.in_space()).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
        2.0 * EARTH_METERS * (chord / 2.0 / EARTH_METERS).min(1.0).asin()
    }
}

#[derive(Default)]
pub struct Locations(RwLock<Inner>);

#[derive(Default)]
struct Inner {
    points: Map<Spot, Point>,
    tree: RTree<GeomWithData<[f64; 3], Spot>>,
}

impl Locations {
    /// `None` removes.
    pub fn set(&self, spot: Spot, point: Option<Point>) {
        let Inner { points, tree } = &mut *self.0.write();
        if let Some(old) = points.remove(&spot) {
            tree.remove(&old.entry(spot));
        }
        if let Some(point) = point {
            points.insert(spot, point);
            tree.insert(point.entry(spot));
        }
    }

    pub fn get(&self, spot: Spot) -> Option<Point> {
        self.0.read().points.get(&spot).copied()
    }

    /// Nearest first.
    pub fn nearest(&self, center: Point, max_meters: f64, count: usize) -> Vec<Neighbour> {
        let Inner { points, tree } = &*self.0.read();
        let found = tree.nearest_neighbor_iter(center.in_space()).filter_map(|entry| {
            let point = *points.get(&entry.data)?;
            Some(Neighbour { spot: entry.data, point, meters: center.meters_to(point) })
        });
        found.take_while(|it| it.meters <= max_meters).take(count).collect()
    }
}

#[test]
fn the_nearest_are_found_across_the_date_line_and_in_a_crowd() {
    let (locations, at) = (Locations::default(), |latitude, longitude| Point { latitude, longitude });
    (10..5000).for_each(|user| locations.set((user, None), Some(at(0.0, 0.0))));
    for (user, point) in [(1, at(0.0, -179.99)), (2, at(0.0, 179.995)), (3, at(0.0, 179.0)), (1, at(0.0, -179.98))] {
        locations.set((user, None), Some(point));
    }
    let found = locations.nearest(at(0.0, 180.0), 10_000.0, 10);
    assert_eq!(Vec::from_iter(found.iter().map(|it| (it.spot.0, it.meters as i32 / 10))), [(2, 55), (1, 222)]);
    (10..4997).for_each(|user| locations.set((user, None), None));
    assert_eq!(locations.nearest(at(0.0, 0.0), 1.0, 10).len(), 3);
}
