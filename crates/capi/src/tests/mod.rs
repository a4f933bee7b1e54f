//! The C interfaces, called as a C program would.

mod comgr;
mod lto;
mod nvrtc;
mod resources;
mod threads;
