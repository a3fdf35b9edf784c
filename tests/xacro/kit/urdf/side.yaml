side: urdf
