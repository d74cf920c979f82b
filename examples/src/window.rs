//! A scene in a winit window.

use std::sync::Arc;
use std::time::Instant;

use inslang::wgpu::{self, CurrentSurfaceTexture};
use inslang::{Context, Texture2d};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::{Result, SIZE, Scene};

pub fn open<S: Scene>(title: &str) -> Result {
    let mut app = App::<S> { title, screen: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App<'a, S> {
    title: &'a str,
    screen: Option<Screen<S>>,
    outcome: Result,
}

struct Screen<S> {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    ctx: Context,
    /// `None` until the surface is configured for the window's size.
    scene: Option<S>,
    start: Instant,
}

impl<S: Scene> Screen<S> {
    fn new(event_loop: &ActiveEventLoop, title: &str) -> Result<Self> {
        let attributes = Window::default_attributes().with_title(title);
        let attributes = attributes.with_inner_size(LogicalSize::<u32>::from(SIZE));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;

        let config = surface.get_default_config(&adapter, 1, 1);
        let mut config = config.ok_or("the adapter cannot draw to the window")?;
        config.format = config.format.add_srgb_suffix();
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let ctx = S::context(Context::builder()).adapter(adapter).build()?;
        Ok(Self { window, surface, config, ctx, scene: None, start: Instant::now() })
    }

    fn redraw(&mut self) -> Result {
        let size: [u32; 2] = self.window.inner_size().into();
        if size.contains(&0) {
            return Ok(());
        }
        let scene = match &mut self.scene {
            Some(scene) if size == [self.config.width, self.config.height] => scene,
            scene => {
                [self.config.width, self.config.height] = size;
                self.surface.configure(self.ctx.device(), &self.config);
                scene.insert(S::new(&self.ctx, size, self.config.format)?)
            }
        };
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                let target = Texture2d::from_wgpu(&self.ctx, frame.texture.clone())?;
                scene.draw(&target, self.start.elapsed().as_secs_f32())?;
                self.window.pre_present_notify();
                self.ctx.queue().present(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.scene = None,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err("the window's surface was lost".into());
            }
        }
        self.window.request_redraw();
        Ok(())
    }
}

impl<S: Scene> ApplicationHandler for App<'_, S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.outcome = Screen::new(event_loop, self.title).map(|screen| self.screen = Some(screen));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.screen) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Some(screen)) if self.outcome.is_ok() => {
                self.outcome = screen.redraw();
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.outcome.is_err() {
            event_loop.exit();
        }
    }
}
