//! Firewheel, with no back end: a sampler and a spatial node for each voice.

use std::time::Duration;

use anyhow::{Result, anyhow};
use audioadapter_buffers::direct::InterleavedSlice;
use firewheel::backend::BackendProcessInfo;
use firewheel::channel_config::NonZeroChannelCount;
use firewheel::collector::ArcGc;
use firewheel::diff::Memo;
use firewheel::dsp::distance_attenuation::{DistanceAttenuation, DistanceModel};
use firewheel::node::{AudioNode, NodeID, StreamStatus};
use firewheel::nodes::freeverb::FreeverbNode;
use firewheel::nodes::sampler::{RepeatMode, SamplerConfig, SamplerNode};
use firewheel::nodes::spatial_basic::SpatialBasicNode;
use firewheel::nodes::volume::VolumeNode;
use firewheel::processor::FirewheelProcessor;
use firewheel::sample_resource::SampleResource;
use firewheel::{ActivateInfo, FirewheelConfig, FirewheelContext, Volume};

use super::{freeverb_feedback, locked_version};
use crate::contestant::{Contestant, Grade, Player, Role};
use crate::sample::{SAMPLE_RATE, Sample};
use crate::scene::{BLOCK, CHANNELS, CUTOFF, Demand, FAR, Motion, NEAR, RATE, Scene, Voice};

const MONO: &[(u32, u32)] = &[(0, 0)];
const STEREO: &[(u32, u32)] = &[(0, 0), (1, 1)];
/// The feedback of its reverb's combs at room sizes of 0 and 1.
const FEEDBACKS: [f64; 2] = [0.7, 0.98];
/// Light, as the scene's reverb has it.
const DAMPING: f32 = 0.1;

/// Firewheel has one resampler.
pub fn contestant() -> Contestant {
    Contestant {
        engine: "Firewheel",
        version: locked_version("firewheel"),
        mode: "linear".into(),
        grade: Grade::Linear,
        role: Role::Peer,
        note: "float samples, a one-pole low-pass, and one send level for all voices. It has no limiter, doppler or HRTF.",
        meets: &[Demand::Loops, Demand::Effects],
        start: Box::new(start),
    }
}

struct Graph {
    /// It goes first, since the context waits for that.
    processor: FirewheelProcessor,
    context: FirewheelContext,
    samplers: Vec<(NodeID, Memo<SamplerNode>)>,
    places: Vec<(NodeID, Memo<SpatialBasicNode>)>,
    frames: usize,
}

fn start(scene: &Scene) -> Result<Box<dyn Player>> {
    let mut context = FirewheelContext::new(FirewheelConfig::default());
    let processor = context.activate(ActivateInfo {
        sample_rate: RATE.try_into()?,
        max_block_frames: (BLOCK as u32).try_into()?,
        num_stream_in_channels: 0,
        num_stream_out_channels: CHANNELS as u32,
        input_to_output_latency_seconds: 0.0,
    })?;
    let mut outlets = vec![context.graph_out_node_id()];
    if let Some(send) = scene.send {
        let level = VolumeNode {
            volume: volume(send),
            ..VolumeNode::default()
        };
        let level = add(&mut context, level, None)?;
        let reverb = add(&mut context, reverb(), None)?;
        context.connect(level, reverb, STEREO, false)?;
        context.connect(reverb, outlets[0], STEREO, false)?;
        outlets.push(level);
    }
    let samples: Vec<_> = scene.samples.iter().map(resource).collect();
    let in_mono = SamplerConfig {
        channels: NonZeroChannelCount::MONO,
        ..SamplerConfig::default()
    };
    let (mut samplers, mut places) = (Vec::new(), Vec::new());
    for voice in &scene.voices {
        let (mut sampler, place) = (Memo::new(sampler(voice)), place(scene, voice));
        let source = add(&mut context, *sampler, Some(in_mono))?;
        let panner = add(&mut context, place, None)?;
        context.connect(source, panner, MONO, false)?;
        for &outlet in &outlets {
            context.connect(panner, outlet, STEREO, false)?;
        }
        let sample = samples[voice.sample].clone();
        context.queue_event_for(source, SamplerNode::set_dyn_sample_event(sample));
        sampler.start_or_restart();
        sampler.update_memo(&mut context.event_queue(source));
        samplers.push((source, sampler));
        places.push((panner, Memo::new(place)));
    }
    // This compiles the graph, which is loading.
    context.update()?;
    Ok(Box::new(Graph {
        processor,
        context,
        samplers,
        places,
        frames: 0,
    }))
}

fn add<T: AudioNode + 'static>(
    context: &mut FirewheelContext,
    node: T,
    config: Option<T::Configuration>,
) -> Result<NodeID> {
    (context.add_node(node, config)).map_err(|error| anyhow!("Firewheel refused a node: {error:?}"))
}

fn resource(sample: &Sample) -> ArcGc<dyn SampleResource + Send + Sync> {
    ArcGc::new_unsized(|| std::sync::Arc::new(vec![sample.floats()]) as _)
}

/// It takes samples to be at the output's rate, so the ratio of the rates goes into the speed.
fn sampler(voice: &Voice) -> SamplerNode {
    SamplerNode {
        repeat_mode: RepeatMode::RepeatEndlessly,
        speed: f64::from(voice.pitch) * f64::from(SAMPLE_RATE) / f64::from(RATE),
        ..SamplerNode::default()
    }
}

/// The gain is set here, where it is folded into the pan for nothing.
fn place(scene: &Scene, voice: &Voice) -> SpatialBasicNode {
    let mut node = SpatialBasicNode::from_volume_offset(volume(scene.gain), voice.position);
    node.distance_attenuation = DistanceAttenuation {
        distance_model: DistanceModel::Linear,
        reference_distance: NEAR,
        max_distance: FAR,
        // Left on, this dulls each voice with distance, by a filter that the other engines do not run.
        distance_muffle_factor: 0.0,
        ..DistanceAttenuation::default()
    };
    if scene.is_filtered {
        node.muffle_cutoff_hz = CUTOFF;
    }
    node
}

fn reverb() -> FreeverbNode {
    let [least, most] = FEEDBACKS;
    FreeverbNode {
        room_size: ((freeverb_feedback() - least) / (most - least)) as f32,
        damping: DAMPING,
        ..FreeverbNode::default()
    }
}

/// Its "linear" volume is a slider's, whose square is the gain.
fn volume(gain: f32) -> Volume {
    Volume::Linear(gain.sqrt())
}

impl Player for Graph {
    fn steer(&mut self, moves: &[Motion]) {
        for ((node, place), motion) in self.places.iter_mut().zip(moves) {
            place.offset = motion.position.into();
            place.update_memo(&mut self.context.event_queue(*node));
        }
        (self.context.update()).expect("the graph has compiled, and every batch is taken");
    }

    fn render(&mut self, out: &mut [f32]) {
        let frames = out.len() / CHANNELS;
        let input = InterleavedSlice::new(&[], 0, 0).expect("nothing needs no room");
        let mut output = InterleavedSlice::new_mut(out, CHANNELS, frames).expect("it holds them");
        let info = BackendProcessInfo {
            frames,
            process_timestamp: None,
            duration_since_stream_start: Duration::from_secs(self.frames as u64) / RATE,
            input_stream_status: StreamStatus::empty(),
            output_stream_status: StreamStatus::empty(),
            dropped_frames: 0,
            process_to_playback_delay: None,
        };
        self.processor.process(&input, &mut output, info);
        self.frames += frames;
    }

    fn stop(&mut self) {
        for (node, sampler) in &mut self.samplers {
            sampler.stop();
            sampler.update_memo(&mut self.context.event_queue(*node));
        }
    }
}
