//! What BWAPI's type tables leave out about weapons: their timing, and the bullets they show.

use bwapi_wrapper::BWAPI_BulletTypes_Enum_Enum as BulletType;
use bwapi_wrapper::prelude::WeaponType;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Delivery {
    /// Frames from the start of the attack until the shot leaves.
    pub wind_up: i32,
    /// Frames for which the attack's animation holds the unit still.
    pub animation: i32,
    /// Pixels a frame; 0 for a shot that appears on its target.
    pub speed: i32,
    /// `None` for a blow, which shows no bullet and never misses.
    pub bullet: Option<BulletType>,
}

pub(super) fn delivery(weapon: WeaponType) -> Delivery {
    use BulletType as B;
    use WeaponType as W;
    let (wind_up, animation, speed, bullet) = match weapon {
        W::Claws | W::Toxic_Spores => (1, 5, 0, None),
        W::Psi_Blades | W::Warp_Blades | W::Kaiser_Blades => (3, 8, 0, None),
        W::Suicide_Scourge | W::Suicide_Infested_Terran => (0, 1, 0, None),
        W::Fusion_Cutter => (0, 3, 0, Some(B::Fusion_Cutter_Hit)),
        W::Particle_Beam => (0, 3, 0, Some(B::Particle_Beam_Hit)),
        W::Spines => (0, 3, 0, Some(B::Needle_Spine_Hit)),
        W::Gauss_Rifle => (0, 8, 0, Some(B::Gauss_Rifle_Hit)),
        W::Flame_Thrower => (5, 8, 0, Some(B::Invisible)),
        W::Needle_Spines => (0, 4, 0, Some(B::Needle_Spine_Hit)),
        W::Arclite_Shock_Cannon => (3, 3, 0, Some(B::Arclite_Shock_Cannon_Hit)),
        W::Psionic_Shockwave => (7, 10, 0, Some(B::Psionic_Shockwave_Hit)),
        W::Subterranean_Tentacle => (15, 24, 0, Some(B::Sunken_Colony_Tentacle)),
        W::Subterranean_Spines => (2, 10, 19, Some(B::Subterranean_Spines)),
        W::Fragmentation_Grenade => (1, 2, 17, Some(B::Fragmentation_Grenade)),
        W::Phase_Disruptor | W::Phase_Disruptor_Cannon => (2, 9, 17, Some(B::Phase_Disruptor)),
        W::STS_Photon_Cannon | W::STA_Photon_Cannon => (5, 6, 17, Some(B::STA_STS_Cannon_Overlay)),
        W::Glave_Wurm => (1, 0, 17, Some(B::Glave_Wurm)),
        W::Seeker_Spores => (2, 4, 17, Some(B::Seeker_Spores)),
        W::Acid_Spore => (1, 3, 17, Some(B::Acid_Spore)),
        W::Longbolt_Missile => (1, 3, 17, Some(B::Longbolt_Missile)),
        W::Gemini_Missiles | W::Hellfire_Missile_Pack => (1, 2, 17, Some(B::Gemini_Missiles)),
        _ => (1, 3, 0, Some(B::Invisible)),
    };
    Delivery {
        wind_up,
        animation,
        speed,
        bullet,
    }
}
