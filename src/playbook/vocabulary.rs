//! The playbook's words for what the enemy is doing, and for what we do about it.

macro_rules! vocabulary {
    ($(#[$about:meta])* $kind:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $kind {
            $($(#[$doc])* $variant,)*
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

vocabulary! {
    /// Something that is known about the enemy. The builds come first.
    Sign {
        FourPool = "4-pool",
        NinePool = "9-pool",
        TwelvePool = "12-pool",
        HatchFirst = "hatch-first",
        ForgeExpand = "forge-expand",
        GateExpand = "gate-expand",
        TwoGate = "two-gate",
        OneGateCore = "one-gate-core",
        TwoRax = "two-rax",
        RaxExpand = "rax-expand",
        Bio = "bio",
        Mech = "mech",
        Proxy = "proxy",
        Unscouted = "unscouted",
        Rush = "rush",
        Pressure = "pressure",
        Expansion = "expansion",
        Air = "air",
        AirDue = "air-due",
        Cloak = "cloak",
        CloakDue = "cloak-due",
        Islands = "islands",
        Beaten = "beaten",
    }
}

impl Sign {
    pub fn is_build(self) -> bool {
        self <= Self::Proxy
    }

    /// What we see, as a player would say it.
    pub fn words(self) -> &'static str {
        match self {
            Self::FourPool => "a 4 or 5 pool",
            Self::NinePool => "a 9 pool",
            Self::TwelvePool => "a 12 pool",
            Self::HatchFirst => "a hatchery before the pool",
            Self::ForgeExpand => "a forge expansion",
            Self::GateExpand => "a gateway expansion",
            Self::TwoGate => "two gateways",
            Self::OneGateCore => "one gateway and a core",
            Self::TwoRax => "two barracks",
            Self::RaxExpand => "a barracks expansion",
            Self::Bio => "infantry play",
            Self::Mech => "mech play",
            Self::Proxy => "a proxy",
            Self::Unscouted => "a gap in our scouting",
            Self::Rush => "a rush",
            Self::Pressure => "an early attack",
            Self::Expansion => "an expansion",
            Self::Air => "air tech",
            Self::AirDue => "a risk of flyers",
            Self::Cloak => "cloaking tech",
            Self::CloakDue => "a risk of hidden units",
            Self::Islands => "an enemy on islands",
            Self::Beaten => "a beaten enemy",
        }
    }
}

vocabulary! {
    /// A kind of mission.
    Tactic {
        Scout = "scout",
        Overlords = "overlords",
        Runby = "runby",
        Defend = "defend",
        Expand = "expand",
        Harass = "harass",
        Attack = "attack",
        Drop = "drop",
        Ferry = "ferry",
    }
}

/// Finds a word, in the singular or the plural. The error suggests the nearest one.
pub(super) fn look_up<T: Copy, S: AsRef<str>>(
    what: &str,
    word: &str,
    known: &[(S, T)],
) -> Result<T, String> {
    let singular = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let forms = [
        Some(word),
        word.strip_suffix('s'),
        word.strip_suffix("es"),
        singular.as_deref(),
    ];
    let find = |form: &str| known.iter().find(|(name, _)| name.as_ref() == form);
    if let Some(&(_, found)) = forms.into_iter().flatten().find_map(find) {
        return Ok(found);
    }
    let distance = |name: &&str| strsim::damerau_levenshtein(name, word);
    let nearest = known.iter().map(|(name, _)| name.as_ref());
    let advice = nearest
        .min_by_key(distance)
        .map_or_else(String::new, |name| format!("; did you mean {name:?}?"));
    Err(format!("unknown {what} {word:?}{advice}"))
}
